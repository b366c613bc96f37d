"""What the readers of Word, Excel, PowerPoint and OpenDocument files share."""
