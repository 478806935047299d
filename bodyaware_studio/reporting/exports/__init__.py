"""What a workshop or a client takes away: drawings, templates, cut lists, reports."""
