"""The Labelling page: people label replies blind, and see how well judges agree."""
