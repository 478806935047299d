"""How a chair is built and whether it is safe: joinery, strength, tipping, workshop data and plywood ribs."""
