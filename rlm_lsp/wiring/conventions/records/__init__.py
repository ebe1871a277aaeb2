"""What an ORM runs when a record is saved or deleted, and the queries that spell its fields."""
