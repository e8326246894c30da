"""What the operator uses: requests, the knowledge, the console, backups and the doctor."""
