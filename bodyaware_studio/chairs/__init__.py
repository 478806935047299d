"""The chair interface, and how a chair is described, drafted, measured and carved. It does not depend on bodies."""
