"""Other tools at their best, each as a process of its own."""
