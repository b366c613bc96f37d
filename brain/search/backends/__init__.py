"""Ways to run an embedding model. Each module has:

fetch(profile, say) -> Profile    download what is needed, and fill in what the model's files tell
check(profile)                    raise `ModelUnavailable` if `fetch` has not succeeded here
encode(profile, texts, prompt)    a vector per text; never downloads, so a search can call it
"""
