"""Writes random Java programs that always compile and always end. A seed gives the same program every time.

A program is a few methods over locals, fields, arrays and objects of every type. Loops have small bounds and a method
calls only those before it, so the work is bounded; exceptions, from any instruction, are part of the result.

Each class builds on the one before: Choices, Expressions, Statements, Program."""
