"""Files of strings for translation. Each reader yields units, which give passages and take translators' notes."""
