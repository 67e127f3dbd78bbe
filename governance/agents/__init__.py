"""The list of agents and each agent's overview, which draw on all the other folders."""
