"""One module of request handlers for each page. They parse, call the workbench and answer."""
