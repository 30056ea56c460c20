"""What users hold and call: thin views of the plain values below, and the checks on what users pass in."""
