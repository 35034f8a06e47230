"""What any long-lived process needs: logging, trying again, background loops and memory."""
