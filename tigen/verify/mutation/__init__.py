"""Mutation testing: how many wrong programs would the checks let through?"""
