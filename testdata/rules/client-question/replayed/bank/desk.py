from . import forms


async def open_account(ctx):
    return await forms.sign_in(ctx)
