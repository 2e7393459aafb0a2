"""A long table by columns: typing every value at once, and picking the rows that need a closer look."""
