"""A result in the forms that people take away: files, frames and pictures."""
