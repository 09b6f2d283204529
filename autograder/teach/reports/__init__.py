"""What people read: feedback, the class report and closing summaries."""
