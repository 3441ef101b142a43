"""What `verify` knows about 2023/16: its inputs, its plain rules and its usual mistakes."""
