"""What a class's marks or a question's variants show as a whole."""
