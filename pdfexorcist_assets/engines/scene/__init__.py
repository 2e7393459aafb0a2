"""Everything that a PDF page paints, as MuPDF interprets it. PyMuPDF's reading and the ink witness start here."""
