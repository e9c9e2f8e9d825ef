import httpx
import httpx2
import mcp


def is_allowed(answer):
    try:
        answer.raise_for_status()
    except httpx.HTTPStatusError:  #~ httpx-exception
        return False
    return True


def may_enter(url):
    return is_allowed(httpx2.Client().get(url))


def forecast(url):
    try:
        return httpx.get(url)
    except httpx.ConnectError:
        return None
