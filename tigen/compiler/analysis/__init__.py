"""What the passes need to know about code: its flow, its variables and what it costs."""
