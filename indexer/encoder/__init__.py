"""The multilingual encoder, run only as deep as it is needed and as fast as the machine can."""
