peal_add_subfolders()
