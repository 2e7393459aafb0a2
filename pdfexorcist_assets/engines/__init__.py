"""Everything that opens a document: a file goes in and readings come out."""
