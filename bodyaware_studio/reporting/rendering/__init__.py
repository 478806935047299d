"""Pictures and plots, without Qt."""
