"""What each stage records about its outputs, under the key `facts` of its manifest."""
