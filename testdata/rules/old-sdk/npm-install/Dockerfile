FROM node:22
RUN npm install zod @modelcontextprotocol/sdk@1.20  #~ old-sdk
RUN echo npm install @modelcontextprotocol/sdk
