"""The text layer of a PDF, within limits."""

import io

import pypdf

from connectors.reply import Reply

MAX_PAGES = 60


def text_of_pdf(reply: Reply, *, max_chars: int, max_bytes: int) -> str:
    """Read a PDF's text, which is empty for a scan. `max_bytes` bounds what each stream unpacks to."""
    limits = dict.fromkeys(
        (
            "zlib_maximum_output_length",
            "lzw_maximum_output_length",
            "run_length_maximum_output_length",
            "brotli_maximum_output_length",
            "array_based_stream_maximum_output_length",
            "stream_decoding_work_maximum_length",
        ),
        max_bytes,
    )
    text = ""
    try:
        with pypdf.apply_configuration(None, **limits):
            for page in pypdf.PdfReader(io.BytesIO(reply.body)).pages[:MAX_PAGES]:
                lines = (" ".join(line.split()) for line in page.extract_text().splitlines())
                text += "".join(f"{line}\n" for line in lines if line)
                if len(text) >= max_chars:
                    break
    except pypdf.errors.LimitReachedError:
        raise reply.unparsed("the PDF unpacks to more than the size limit") from None
    except Exception as error:
        # On a damaged file pypdf raises nearly every built-in error, besides its own.
        raise reply.unparsed(f"it is not a readable PDF: {type(error).__name__}") from None
    # A broken font map yields NULs and lone surrogates, which no database would take.
    kept = [char for char in text[:max_chars] if char.isprintable() or char == "\n"]
    return "".join(kept).strip()
