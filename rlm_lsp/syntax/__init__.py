"""Text in, outline out. Nothing here touches the disk, and importing the package loads no parser."""
