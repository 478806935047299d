"""The learned chair generators behind one interface, and the warps that condition them on a sitter."""
