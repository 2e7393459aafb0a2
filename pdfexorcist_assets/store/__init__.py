"""Everything under the data folder."""
