"""What a page says: its words, from the file's text or by OCR, and its symbols' labels."""
