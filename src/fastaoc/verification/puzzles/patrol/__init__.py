"""What `verify` knows about 2024/6: its inputs, its plain rules and its usual mistakes."""
