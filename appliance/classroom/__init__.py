"""What is stored about a class: pupils, word lists, progress and reports."""
