"""The sentences that every report has: findings, caveats, methods and definitions."""
