"""What needs care in public: in the words of visitors, and in those of the language model."""
