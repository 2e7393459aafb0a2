"""The order of the stages. Every front end calls this package."""
