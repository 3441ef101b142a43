"""What `verify` knows about 2020/5: its inputs, its plain rules and its usual mistakes."""
