"""What a study's results say, in a designer's words. It prints and draws nothing. Start at `summary`."""
