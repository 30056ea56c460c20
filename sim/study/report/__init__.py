"""The files that a study writes for people: a page with plots and pictures, and two spreadsheets."""
