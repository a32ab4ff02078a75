"""Styled lines and charts as plain data, for any interface to paint."""
