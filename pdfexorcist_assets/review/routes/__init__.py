"""One module of request handlers for each page. They parse, call the context and answer."""
