"""The Kafka worker: reads news from one topic and publishes its summaries to another."""
