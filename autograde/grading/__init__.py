"""From stored answers to marks. Nothing here generates or searches a tree."""
