"""What a page says: its words, from the file's own text or by OCR, and the labels of its symbols."""
