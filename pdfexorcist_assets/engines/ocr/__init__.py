"""From pixels to words: clean and straighten a picture, cut it into crops, and have engines read them.

Nothing is imported here, so that a document without scans loads neither OpenCV nor ONNX Runtime.
Distances are in caps, the height of a capital or a digit, unless their name says pixels.
"""
