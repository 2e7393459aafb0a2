"""Everything that a PDF page paints, as MuPDF interprets it: for its reading and the ink witness."""
