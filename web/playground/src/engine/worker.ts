// The worker's entry: answers the page's calls, one at a time.
import { messageOf } from '../errors.ts';
import type { Call, Frame, Reply } from './protocol.ts';
import { Session } from './session.ts';

const session = Session.create();

async function answer({ name, request }: Call): Promise<void> {
  try {
    const result = await (await session)[name](request as never);
    const picture = name === 'frame' && (result as Frame).picture;
    self.postMessage({ result } satisfies Reply, { transfer: picture ? [picture] : [] });
  } catch (error) {
    self.postMessage({ failure: messageOf(error) } satisfies Reply);
  }
}

let queue = Promise.resolve();
self.onmessage = ({ data }: MessageEvent<Call>) => {
  queue = queue.then(() => answer(data));
};
