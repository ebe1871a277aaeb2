"""What expressions, declarations and written types hold, with a module for each construct."""
