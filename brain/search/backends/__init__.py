"""Ways to run an embedding model. Each has:

fetch(profile, say) -> Profile    download what is needed, and fill in what the model's files tell
check(profile)                    raise `ModelUnavailable` if `fetch` has not succeeded here
encode(profile, texts, prompt, are_short)
                                  a vector per text; never downloads, so a search can call it
token_counts(profile, texts)      how many tokens each has, or None if it cannot tell
"""
